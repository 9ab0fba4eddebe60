from hypothesis import HealthCheck, settings

# The same examples on every run. For new ones, pass --hypothesis-profile=default.
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
