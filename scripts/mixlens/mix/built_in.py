"""Generic densities and CO2 factors (kg CO2e per kg, cradle to gate). Prices are the user's."""

from mixlens.core.settings.material import Figure, Material, MaterialRole

_ICE = "ICE database, as copied in DavidVeld/CarboLifeCalc"
_ALSALMAN = "Alsalman et al. (2021), as tabled in BAMcvoelker/SLAMD-FIB-Case-Study"
_NO_FACTOR = "no CO2 factor was found"

ASHES = {
    "BmLA": "Bamboo leaf ash",
    "BnLA": "Banana leaf ash",
    "CNSA": "Cashew nutshell ash",
    "CPA": "Cassava peel ash",
    "CCA": "Corn cob ash",
    "CSA": "Corn stalk ash",
    "CCSA": "Crushed coconut shell ash",
    "HBSA": "Highland barley straw ash",
    "MHA": "Millet husk ash",
    "OHA": "Oat husk ash",
    "PLA": "Palm leaf ash",
    "RHA": "Rice husk ash",
    "RSA": "Rice straw ash",
    "SDA": "Sawdust ash",
    "SHA": "Sorghum husk ash",
    "SCBA": "Sugarcane bagasse ash",
    "WSA": "Wheat straw ash",
    "WA": "Wood ash",
}
"""The 18 ashes of the bio-SCM paper's Table 1."""

FURTHER_ASHES = {"POFA": "Palm oil fuel ash", "GSA": "Groundnut shell ash"}
ASH_SYNONYMS = {"Bagasse ash": "SCBA", "Coconut shell ash": "CCSA", "Rice hull ash": "RHA"}
_ASH_DENSITIES = {"RHA": 2100, "POFA": 2300}
_AMBIGUOUS = ("CSA", "WA")
"""In a header, these are as likely a sulfoaluminate cement and a water absorption."""


def _material(
    label: str, role: str, density: float, co2: float | None, source: str, aliases: str = ""
) -> Material:
    return Material(
        name=label.lower().replace("fibre", "fiber").replace(" ", "_"),
        role=MaterialRole(role),
        density_kg_m3=density,
        co2_kg_per_kg=co2,
        source=source,
        label=label,
        aliases=tuple(filter(None, aliases.split(", "))),
    )


def _like(model: Material, label: str, density: float | None, aliases: str = "") -> Material:
    """Borrow the CO2 factor of `model`, and its density too if none is known."""
    assumed: tuple[Figure, ...] = ("co2_kg_per_kg",)
    if density is None:
        assumed, density = ("density_kg_m3", *assumed), model.density_kg_m3
    source = f"assumed as {model.label.lower()}"
    material = _material(label, model.role, density, model.co2_kg_per_kg, source, aliases)
    return material.model_copy(update={"assumed": assumed})


def _ash(short: str, label: str) -> Material:
    aliases = [name.lower() for name, known in ASH_SYNONYMS.items() if known == short]
    if short not in _AMBIGUOUS:
        aliases.append(short.lower())
    return _like(_FLY_ASH, label, _ASH_DENSITIES.get(short), ", ".join(aliases))


_FLY_ASH = _material(
    "Fly ash",
    "scm",
    2285,
    0.004,
    _ALSALMAN,
    "pfa, pulverised fuel ash, class f fly ash, class c fly ash",
)
_QUARTZ = _material(
    "Quartz powder", "filler", 2650, 0.023, _ICE, "quartz flour, ground quartz, crushed quartz, qp"
)
_COARSE = _material(
    "Coarse aggregate",
    "aggregate",
    2650,
    0.0075,
    _ICE,
    "coarse aggregates, coarse agg, coarse, gravel, stone, crushed stone, rock, ca, nca, "
    "natural coarse aggregate",
)
_SUPERPLASTICIZER = _material(
    "Superplasticizer",
    "admixture",
    1080,
    1.88,
    f"{_ICE}; {_ALSALMAN}",
    "sp, hrwr, hrwra, superplastic, water reducer, high range water reducer, pce",
)
_POLYPROPYLENE = _material(
    "Polypropylene fibre", "fiber", 946, 2.63, "product declaration HUB-0626", "pp fiber, ppf"
)

BUILT_IN = (
    _material(
        "Cement",
        "cement",
        3140,
        0.84,
        f"{_ICE}; {_ALSALMAN}",
        "opc, portland cement, ordinary portland cement, cem i",
    ),
    _material(
        "Water", "water", 1000, 0.0008, _ICE, "mixing water, free water, effective water, eff water"
    ),
    _material(
        "Sand",
        "aggregate",
        2650,
        0.0044,
        _ICE,
        "fine aggregate, fine aggregates, fine agg, quartz sand, silica sand, river sand, nfa, "
        "natural fine aggregate, natural sand, manufactured sand, m sand",
    ),
    _COARSE,
    _like(_COARSE, "Recycled aggregate", None, "rca, recycled coarse aggregate"),
    _SUPERPLASTICIZER,
    _like(_SUPERPLASTICIZER, "Plasticizer", None, "wra, mrwr, mid range water reducer"),
    _like(
        _SUPERPLASTICIZER,
        "Air entrainer",
        None,
        "aea, air entraining agent, air entraining admixture",
    ),
    _like(_SUPERPLASTICIZER, "Other admixture", None),
    _material("Silica fume", "scm", 2200, 0.014, _ALSALMAN, "sf, microsilica"),
    _FLY_ASH,
    _material(
        "Slag",
        "scm",
        2900,
        0.08,
        "the factors of BOxCrete",
        "ggbs, ggbfs, bfs, blast furnace slag, slag cement, ground granulated blast furnace slag",
    ),
    _material("Metakaolin", "scm", 2610, 0.33, _ALSALMAN, "mk"),
    _material(
        "Limestone powder",
        "filler",
        2700,
        0.016,
        f"{_ICE}, extrapolated from its blended cements",
        "limestone, limestone filler, lp",
    ),
    _QUARTZ,
    _like(_QUARTZ, "Silica powder", None, "silica flour"),
    _like(_QUARTZ, "Glass powder", None, "ground glass").model_copy(
        update={"role": MaterialRole.SCM}
    ),
    _material("Nano silica", "scm", 2200, None, _NO_FACTOR),
    *(_ash(short, label) for short, label in (ASHES | FURTHER_ASHES).items()),
    _like(_FLY_ASH, "Other SCM", None),
    _like(_QUARTZ, "Other filler", None, "filler"),
    _material("Steel fibre", "fiber", 7850, 2.2, f"{_ICE}, with wire rod as a proxy"),
    _POLYPROPYLENE,
    _like(_POLYPROPYLENE, "Polyethylene fibre", 970, "pe fiber"),
    _like(_POLYPROPYLENE, "PVA fibre", 1300),
    _material("Glass fibre", "fiber", 2680, None, _NO_FACTOR),
    _material("Basalt fibre", "fiber", 2650, None, _NO_FACTOR),
    _material("Carbon fibre", "fiber", 1800, None, _NO_FACTOR),
    _like(_POLYPROPYLENE, "Other fibre", None),
)
