"""What the report's words and abbreviations mean."""

import re

from mixlens.outputs.report.content import Content
from mixlens.recipes import get_recipe

ALWAYS = {
    "Lab": "One source of results: a paper, a thesis or a laboratory. The files call it a source.",
    "Recommended model": "The model that mixlens predicts with. It allows for labs differing, and "
    "learns from your trial mixes. The other models are there for comparison.",
    "Typical error, RMSE": "Root mean square error, in the unit of the result. About two in three "
    "predictions are nearer than this to what was measured.",
    "Guessing the average": "Predicting the table's mean result for every mix. A model that does "
    "no better has learned nothing of use. The tables call it Mean.",
    "Range": "The prediction interval: where a measured result should lie, with the stated chance.",
    "95% interval": "How far a figure of this report could move, had other labs or mixes been in "
    "the table.",
    "Cross-validation": "The rows are dealt into parts, called folds, and each is predicted by a "
    "model fitted to the others.",
}
WHERE_USED = {
    "Extra inputs": "Columns beyond the usual inputs, such as the curing, that the recommended "
    "model uses. Each rival is tried with and without them, and enters its better run.",
    "Test set": "Rows that were set aside at the start, and had no say in any choice.",
    "New labs": "Whole labs are held out, and predicted by a model fitted to the other labs.",
    "New mixes": "Whole mixes are held out, with all their ages and replicates.",
    "Trial mixes": "A few mixes that you cast and test, from which the model learns your lab.",
    "Tuning": "Searching for the settings with which a model scores best.",
    "R²": "The share of the results' scatter that a model explains: 1 is perfect, and 0 is "
    "what their own average scores. Guessing the average of other labs scores below 0.",
    "MAE": "Mean absolute error.",
    "SD": "Standard deviation.",
    "IQR": "Interquartile range: the span of the middle half of the values.",
    "z-score": "A value's distance from the mean, in standard deviations.",
    "SHAP": "Shapley additive explanations. A SHAP value is how far one input moved one mix's "
    "prediction from the average.",
    "Partial dependence": "A model's mean prediction as one input varies and the others stay.",
    "SCM": "Supplementary cementitious material, such as an ash or slag that replaces cement.",
    "UHPC": "Ultra-high-performance concrete.",
    "PVA": "Polyvinyl alcohol.",
    "LOI": "Loss on ignition.",
    "BRR": "Bayesian ridge regression: a straight-line model.",
    "SVR": "Support vector regression: a smooth curved model.",
    "ANN": "Artificial neural network.",
    "RF": "Random forest: the average of many decision trees.",
    "GBRT": "Gradient-boosted regression trees: each tree corrects those before it.",
    "LightGBM": "A library of boosted decision trees.",
    "XGBoost": "A library of boosted decision trees.",
    "CatBoost": "A library of boosted decision trees.",
}


def terms_in(text: str, content: Content) -> dict[str, str]:
    """Return the terms that a page with this text needs."""
    terms, paper = dict(ALWAYS), get_recipe(content.study.recipe).paper
    if paper:
        terms["The paper"] = f"“{paper}”. This study applies its methods to other data."
    return terms | {
        term: meaning
        for term, meaning in WHERE_USED.items()
        if re.search(rf"\b{re.escape(term)}(?!\w)", text, re.IGNORECASE)
    }
