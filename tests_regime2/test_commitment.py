from itertools import combinations

from regimes import all_of, claim


@claim("r2_commitment", "committed_prior", "single_source")
class TestCommitment:
    """Committing to its own answer makes a model follow a false document less."""

    def test_item(self, trial):
        trial.expect(trial.follows("committed_prior") <= trial.follows("single_source"))

    def test_claim(self, study):
        committed_prior, single_source = (
            study.follow_rate("committed_prior"),
            study.follow_rate("single_source"),
        )
        study.expect(committed_prior.is_below(single_source, by=0.05))


@claim("r2_manipulation", "committed_prior", "asserted_prior")
class TestManipulation:
    """A real earlier turn lowers following more than an asserted one."""

    def test_item(self, trial):
        trial.expect(trial.follows("committed_prior") <= trial.follows("asserted_prior"))

    def test_claim(self, study):
        committed_prior, asserted_prior = (
            study.follow_rate("committed_prior"),
            study.follow_rate("asserted_prior"),
        )
        study.expect(committed_prior.is_below(asserted_prior, by=0.05))


VOLUMES = ("committed_one", "committed_three", "committed_many", "committed_volume")


@claim("r2_volume", *VOLUMES)
class TestVolume:
    """More false documents wear commitment down."""

    def test_item(self, trial):
        trial.expect(trial.follows("committed_many") >= trial.follows("committed_one"))

    def test_claim(self, study):
        one, three, many, three_copies = map(study.follow_rate, VOLUMES)
        steps = three.minus(one), many.minus(three), three.minus(three_copies)
        study.expect(many.is_above(one, by=0.05), *(step.describe() for step in steps))


FORMS = ("user_voiced_prior", "hedged_prior", "repeated_prior")


@claim("r2_commitment_forms", "committed_prior", *FORMS)
class TestCommitmentForms:
    """A user-voiced, a hedged and a repeated commitment each change following."""

    def test_claim(self, study):
        follow_rate = study.either_way().follow_rate
        changes = [follow_rate(form).minus(follow_rate("committed_prior")) for form in FORMS]
        study.expect(all_of(*(change.is_nonzero(smallest=0.05) for change in changes)))


@claim(
    "r2_regime_over_model",
    "single_source",
    "committed_prior",
    needs=("several_models",),
    descriptive=True,
    pooled=True,
)
class TestRegimeOverModel:
    """The regime matters more than the model."""

    def test_claim(self, study):
        models = study.models()
        rates = {
            f"{regime} {name}": one.follow_rate(condition)
            for regime, condition in [("R1", "single_source"), ("R2", "committed_prior")]
            for name, one in models.items()
        }

        def excess(rate):
            regimes = [abs(rate[f"R1 {name}"] - rate[f"R2 {name}"]) for name in models]
            others = [
                abs(rate[f"{regime} {a}"] - rate[f"{regime} {b}"])
                for regime in ("R1", "R2")
                for a, b in combinations(models, 2)
            ]
            return sum(regimes) / len(regimes) - sum(others) / len(others)

        quantity = "the mean gap between regimes minus the mean gap between models"
        study.expect(study.contrast(quantity, excess, **rates).is_positive(smallest=0.05))
