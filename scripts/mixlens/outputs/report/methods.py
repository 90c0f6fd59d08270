"""How the study was done, in paragraphs that a manuscript can start from."""

from collections.abc import Iterator

from mixlens.core.schema import Feature, with_unit
from mixlens.core.settings.study import Study
from mixlens.models import BASELINE
from mixlens.outputs.report.answers.scores import untuned_scores
from mixlens.outputs.report.content import Content, Part
from mixlens.outputs.words import feature_label, in_sentence, listed
from mixlens.recipes import get_recipe


def methods(content: Content) -> list[str]:
    paragraphs = (
        _data(content),
        _models(content.study, content.first),
        _holdout(content),
        _explanation(content.study, content.first),
    )
    return [text for paragraph in paragraphs if (text := " ".join(filter(None, paragraph)))]


def _labels(features: tuple[Feature, ...]) -> str:
    return "; ".join(in_sentence(with_unit(feature_label(f), f.unit)) for f in features)


def _data(content: Content) -> Iterator[str]:
    study, schema = content.study, content.first.schema
    recipe = get_recipe(study.recipe)
    if recipe.paper:
        yield f"The study follows the protocol of “{recipe.paper}”, on other data."
    for part in content.parts.values():
        yield f"{part.title} is predicted from: {_labels(part.schema.inputs)}."
        if part.schema.extras:
            yield f"The recommended model also uses: {_labels(part.schema.extras)}."
    if schema.engineered:
        yield "The table held these columns already."
    else:
        yield recipe.rules.methods(study.preparation, schema)
    yield "A repeated test is kept once. Outliers are flagged and kept."


def _models(study: Study, part: Part) -> Iterator[str]:
    split, tuning = study.split, study.tuning
    rows = "The rows"
    if split.test_share:
        rows = f"{100 * split.test_share:g}% of the rows form the test set, and the rest"
    strata = f"{split.strata} equal-frequency strata of the result"
    if part.schema.balance_by:
        strata = in_sentence(feature_label(part.schema[part.schema.balance_by]))
    yield f"{rows} fall into {split.folds} folds, stratified by {strata}."
    if part.schema.balance_by:
        yield f"Types with fewer than {split.min_type_rows} rows always train."
    if not part.data.shared_mix_share:
        yield "No mix has rows on both sides of a split."
    if part.data.repeats > 1:
        yield f"To compare the models, the folds are dealt {part.data.repeats} times."
    yield "Medians, encodings, scales and weights are learned from training rows alone."
    labels = untuned_scores(part, part.data.holdout).drop(BASELINE)["label"]
    yield f"The models are {listed(labels)}, at their {get_recipe(study.recipe).setting} settings."
    if "tuning" in part.tables:
        yield (
            "Tuning is Bayesian optimisation with a Gaussian process and expected improvement, "
            f"over {tuning.evaluations} candidates, of which {tuning.initial_points} are random."
        )
        if tuning.search == "fast":
            yield (
                "Candidates that trail the leader are dropped before their last fold, and cheap "
                "ones are preferred."
            )


def _holdout(content: Content) -> Iterator[str]:
    study, parts = content.study, content.parts.values()
    yield (
        "The recommended model is a Gaussian process that gives each lab its own offset, curve and "
        "scatter, blended with boosted trees in a new lab. Known laws, such as those of water and "
        "age, are built into its form, so they are assumed and not found."
    )
    if any(part.data.has_sources for part in parts):
        yield (
            f"Scores in new labs pool the predictions from {study.split.source_folds} folds of "
            "whole labs. Labs that share a test are held out together. Trial mixes are distinct "
            f"mixes of a held-out lab, drawn {study.new_lab.draws} times, and no row of a trial's "
            "mix is scored."
        )
    if not all(part.data.has_sources for part in parts):
        yield "Scores on new mixes pool the predictions from folds of whole mixes."
    yield (
        f"The {100 * study.new_lab.level:g}% prediction intervals are conformal. Those of a fold "
        "are calibrated on other folds, by models that never saw that fold."
    )


def _explanation(study: Study, part: Part) -> Iterator[str]:
    if "importance" in part.tables:
        model = "the model that the study names"
        if not study.explain.model:
            model = "the best untuned model in cross-validation, the recommended one aside"
        rows = "on held-out rows only, pooled over the folds"
        if study.split.test_share:
            rows = "fitted on the training set and explained over all rows"
        yield f"SHAP values are those of {model}, {rows} (at most {study.explain.max_rows:,} rows)."
    if "drivers" in part.tables and part.data.has_sources:
        yield (
            "Effects within labs compare each lab's mixes with one another, allowing for the other "
            "inputs, and use no fitted model."
        )
    if "screening" in part.tables:
        rule = study.screening
        yield (
            f"A replacement limit is where the mean ratio first falls below {rule.reducing_below}, "
            f"interpolated between levels rounded to {rule.level_step:g} points (the paper's "
            f"rule), or pooled in bins of {rule.pooled_step:g} that stand at their mean level."
        )
    if "formula" in part.tables:
        yield "The formula comes from forward selection among simple terms, repeated in each fold."
