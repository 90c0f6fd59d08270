"""The physical mix that every recipe describes: materials in kg/m³, with volume, CO2 and cost."""
