"""A study of a recipe that knows its columns: which header is which, and what is a guess."""

import re
from collections.abc import Iterator

from mixlens.core.schema import Column
from mixlens.data.ages import aged_headers, split_age
from mixlens.project.draft.lines import Header, headers_of, main_result, quoted, setting, words_of
from mixlens.project.draft.units import guess_unit, water_ratio_unit
from mixlens.recipes.layout import Layout, aged_column
from mixlens.sheet.header_units import stated_unit
from mixlens.sheet.headers import find_text, fits, match_headers, resembling
from mixlens.sheet.loaded import Sheet
from mixlens.sheet.purposes import Purpose, may_be_an_amount
from mixlens.sheet.replicates import replicates_of
from mixlens.sheet.units import Dimension, plain

_PHRASES = {
    "source": "paper|citation|doi ",
    "cement": "^ c (kg|lb|$)",
    "water": "^ w (kg|lb|$)",
    "sand": "^ (s|fa) (kg|lb|$)",
    "fly_ash": "^ (ash|fa) (kg|lb|$)",
    "fiber_type": "fiber .*(type|shape)",
    "fiber_kg_m3": "fiber .*(amount|quantity)",
    "age_days": "^ time ",
    "superplasticizer": "^ (chemical )?admix",
    "other_admixture": "retard|accelerat",
    "scm_sio2": "^ sio $",
    "scm_al2o3": "^ al o $",
    "scm_fe2o3": "^ fe o $",
    "scm_cao": "^ cao $",
    "scm_loi": "^ loi $",
}
"""What a draft may guess, marked as a guess, but a run must not."""
_NOT_COMPRESSIVE = re.compile("flex|bend|rupture|split|tens|modulus", re.IGNORECASE)
_SHARES = (Dimension.PERCENT, Dimension.DOSE)
_MOST_FIBER_PCT = 12
_GRAIN = re.compile(r"(?=.*mm|\d+/)(?:(?P<least>\d+) ?[/-] ?)?(?P<most>\d\d?)(?: ?mm)?(?: \(kg.*)?")
_ONLY_A_SPECIMEN = re.compile(r" ((cube|cyl|cylinder|strength|avg|average|mean|mpa|psi|[a-c]) )* ?")
_LARGEST_SAND_MM = 5


class ColumnDraft:
    """`found` maps each column to its headers, and `doubts` says why any are a guess."""

    def __init__(self, sheet: Sheet, layout: Layout) -> None:
        self.layout, self._headers = layout, headers_of(sheet)
        self._match = match_headers(sheet.headers, layout.columns, {})
        self._columns = {column.name: column for column in layout.columns}
        self.doubts = {problem.column: problem.message for problem in self._match.problems}
        self._denied: dict[str, str] = {}
        self._find_ages(sheet)
        self.certain = set(self._match.positions)
        if not layout.engineered:
            self._settle_fiber_amount()
            self._guess_by_words()
            self._guess_by_grain()
            self._guess_by_phrase()
            self._guess_by_spelling()
            self._guess_result()
            self._gather_replicates()
            self._guess_water_by_ratio()

    @property
    def found(self) -> dict[str, list[Header]]:
        positions = sorted(self._match.positions.items(), key=lambda item: item[1])
        return {name: [self._headers[i] for i in places] for name, places in positions}

    @property
    def results(self) -> list[str]:
        return [name for name in self.found if self.layout.is_result(name)]

    def lines(self) -> Iterator[str]:
        yield (
            "columns:  # a list is summed, or averaged if it is of results"
            if self.found or self._denied
            else "columns: {}"
        )
        for name, found in self.found.items():
            references = [header.reference for header in found]
            value = references if len(found) > 1 else references[0]
            yield f"  {setting(name, value, self.doubts.get(name, ''))}"
        yield from (f"  {setting(name, None, doubt)}" for name, doubt in self._denied.items())
        for column in self.layout.columns:
            if column.required and column.name not in self.found:
                yield f'  # {column.name}: "HEADER"  # CHECK: this is needed'
        if units := list(self._units()):
            yield from ("given_in:", *units)
        yield from self._unused()

    @property
    def _spare(self) -> list[Header]:
        return [self._headers[i] for i in self._match.unused if not self._headers[i].is_empty]

    def _take(self, column: Column, header: Header, doubt: str) -> None:
        self._columns.setdefault(column.name, column)
        self._match.positions.setdefault(column.name, []).append(header.position)
        if doubt:
            self.doubts[column.name] = doubt

    def _find_ages(self, sheet: Sheet) -> None:
        positions = self._match.positions
        results = {i: name for name in self.layout.measured for i in positions.get(name, [])}
        for column, letters in aged_headers(self._match, self.layout, ()).items():
            found = [self._headers[find_text(sheet.headers, letter)[0]] for letter in letters]
            for header in found:
                positions.pop(results.get(header.position, ""), None)
            doubt = "one of several columns at this age" if len(found) > 1 else ""
            self._take(column, main_result(found), doubt)

    def _settle_fiber_amount(self) -> None:
        """Without a unit, the amount of a fibre may be its volume or its mass."""
        for name in set(self.doubts) & set(self.found):
            column, header = self._columns[name], self.found[name][0]
            if "fiber" not in name or stated_unit(header.text) or not header.holds_numbers:
                continue
            kind = "mass" if header.values.max() > _MOST_FIBER_PCT else "percent"
            for rival in self.layout.columns:
                alone = match_headers([header.text], [rival], {}).positions
                if alone and rival.kind == kind and column.kind in ("mass", "percent"):
                    del self._match.positions[name]
                    unit = "a mass" if kind == "mass" else "% by volume"
                    self._take(rival, header, f"no unit is stated, so taken as {unit}")
                    break

    def _guess_by_words(self) -> None:
        """Find a material's name among other words, as in "#57 stone" and "Class F fly ash"."""
        spellings = {
            words_of(spelling): column
            for column in self.layout.columns
            if column.kind == "mass" and "fiber" not in column.name
            for spelling in (column.name, *column.aliases)
        }
        for header in self._spare:
            words = header.words
            if re.search("fiber|volume", words):
                continue
            # A two-letter name, as in "CA 20 mm", counts only where it leads.
            named = [s for s in spellings if words.startswith(s) or (s in words and len(s) > 4)]
            if named and header.purpose in (None, Purpose.NAME):
                column = spellings[max(named, key=len)]
                if self._may_be(column, header):
                    self._take(column, header, "guessed from a word in the header")

    def _guess_by_grain(self) -> None:
        """A plant may head an aggregate by its size alone, as "20 mm", "4/10 (kg)" and "0/4"."""
        for header in self._spare:
            if (size := _GRAIN.fullmatch(plain(header.text))) and header.holds_numbers:
                is_coarse = int(size["most"]) > _LARGEST_SAND_MM
                column = self._columns.get("coarse_aggregate" if is_coarse else "sand")
                if column and (is_coarse or size["least"] == "0"):
                    self._take(column, header, "guessed from the size in the header")

    def _may_be(self, column: Column, header: Header) -> bool:
        stated = stated_unit(header.text)
        if any(stated_unit(other.text) != stated for other in self.found.get(column.name, [])):
            return False  # The same material in a second unit is no second material.
        if column.kind == "mass" and not may_be_an_amount(header.text):
            return False
        if column.kind != "id" and header.holds_numbers == column.is_text:
            return False
        is_share = stated and stated.unit and stated.unit.dimension in _SHARES
        return bool(fits(column, header.text) or (is_share and column.dose_of))

    def _guess_by_phrase(self) -> None:
        for name, phrase in _PHRASES.items():
            column = self._columns.get(name)
            if not column or name in self._match.positions:
                continue
            worded = (h for h in self._spare if re.search(phrase, h.words))
            if header := next((h for h in worded if self._may_be(column, h)), None):
                self._take(column, header, "guessed from the header's words")

    def _guess_by_spelling(self) -> None:
        for column in self.layout.columns:
            if column.name in self._match.positions:
                continue
            close = [self._headers[i] for i in resembling(self._match, column)]
            is_result = self.layout.is_result(column.name)
            fitting = [
                header
                for header in close
                if self._may_be(column, header)
                and not column.is_text
                and (header.is_at_usual_age if is_result else header.purpose is None)
            ]
            if fitting:
                self._take(column, fitting[0], "guessed from the header's spelling")
            elif close and not column.required and column.name != "mix":
                self._denied[column.name] = f"or is it {quoted(close[0].text)}?"

    def _guess_result(self) -> None:
        column = self._columns[self.layout.measured[0]]
        numeric = [h for h in self._spare if h.holds_numbers and fits(column, h.text)]
        if any(self._columns[name].kind == "strength" for name in self.results):
            numeric = [h for h in numeric if self._is_a_further_age(column, h)]
        if column.about.startswith("Compressive"):
            numeric = [h for h in numeric if not _NOT_COMPRESSIVE.search(h.text)]
        by_age: dict[Column, list[Header]] = {}
        for header in (h for h in numeric if h.purpose == Purpose.RESULT):
            days, _ = split_age(header.text)
            at_age = aged_column(column, days) if days and column.by_age else column
            by_age.setdefault(at_age, []).append(header)
        for at_age, results in by_age.items():
            self._take(at_age, main_result(results), f"is this the {at_age.about.lower()}?")

    def _is_a_further_age(self, column: Column, header: Header) -> bool:
        """Beside a strength that was found, only a header such as "56d cube 1" is guessed at."""
        days, rest = split_age(header.text)
        if not (days and column.by_age and _ONLY_A_SPECIMEN.fullmatch(words_of(rest))):
            return False
        return not {column.name, aged_column(column, days).name} & set(self.found)

    def _gather_replicates(self) -> None:
        for name in (name for name in self.results if self._columns[name].kind == "strength"):
            header = self.found[name][0]
            age = split_age(header.text)[0]
            free = [h for h in (header, *self._spare) if split_age(h.text)[0] == age]
            if found := replicates_of(header.text, [h.text for h in free]):
                self._match.positions[name] = [free[i].position for i in found]
                self.doubts[name] = f"is their mean the {self._columns[name].about.lower()}?"

    def _guess_water_by_ratio(self) -> None:
        column = self._columns.get("water")
        ratios = [header for header in self._spare if water_ratio_unit(header)]
        if column and column.dose_of and ratios and column.name not in self.found:
            self._take(column, ratios[0], "")

    def _units(self) -> Iterator[str]:
        for name, (header, *_) in self.found.items():
            if guess := guess_unit(self._columns[name], header, name in self.results):
                yield f"  {setting(name, *guess)}"

    def _unused(self) -> Iterator[str]:
        if possible := [header for header in self._spare if not header.purpose]:
            yield "# CHECK: these are not used. Name one under `columns`, or list it here:"
            yield "# extra_inputs:"
            yield from (f"#   - {quoted(header.text)}" for header in possible)
        for purpose in Purpose:
            if texts := [quoted(h.text) for h in self._spare if h.purpose == purpose]:
                yield f"# not used ({purpose}): {', '.join(texts)}"
