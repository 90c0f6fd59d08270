"""What a fitted model has learned: SHAP values, partial dependence and thresholds."""
