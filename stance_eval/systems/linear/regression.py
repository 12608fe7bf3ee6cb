"""scikit-learn's logistic regression, whose penalty is `alpha` from version 1.10 on, and its inverse `C` before."""

from sklearn.linear_model import LogisticRegression


def logistic_regression(alpha: float, solver: str = "lbfgs") -> LogisticRegression:
    model = LogisticRegression(solver=solver)
    return model.set_params(**{"alpha": alpha} if "alpha" in model.get_params() else {"C": 1 / alpha})
