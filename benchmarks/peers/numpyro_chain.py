"""Runs one NumPyro chain on a design from design.R, reporting progress and draws as CmdStan does.

Usage: python numpyro_chain.py DATA OUTPUT SEED WARMUP DRAWS
"""

# NumPyro and JAX are installed only in the peers' folder.
# mypy: disable-error-code="import"

from __future__ import annotations

import csv
import json
import re
import sys
from pathlib import Path
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import numpyro
from jax.scipy import special
from numpyro import distributions as dist

Array = Any
Json = dict[str, Any]

DISTRIBUTIONS = {
    "normal": dist.Normal,
    "student_t": dist.StudentT,
    "cauchy": dist.Cauchy,
    "lognormal": dist.LogNormal,
    "exponential": dist.Exponential,
    "gamma": dist.Gamma,
    "inv_gamma": dist.InverseGamma,
}
FUNCTIONS = {
    "exp": jnp.exp,
    "log": jnp.log,
    "sqrt": jnp.sqrt,
    "erf": special.erf,
    "Phi": special.ndtr,
    "inv_logit": special.expit,
}
INVERSE_LINKS = {"identity": lambda eta: eta, "logit": special.expit, "probit": special.ndtr}


def scalar(name: str, prior: Json, least: float | None = None) -> Array:
    """A parameter whose prior is cut off below; the constant that this adds doesn't matter."""
    lower = least if prior["lower"] is None else prior["lower"]
    support = dist.constraints.real if lower is None else dist.constraints.greater_than(lower)
    value = numpyro.sample(f"free {name}", dist.ImproperUniform(support, (), ()))
    density = DISTRIBUTIONS[prior["kind"]](*map(float, prior["arguments"]))
    numpyro.factor(f"prior {name}", density.log_prob(value))
    return jnp.sqrt(value) if prior["on_variance"] else value


def positive(name: str, prior: Json) -> Array:
    return numpyro.deterministic(name, scalar(name, prior, least=0))


def group_effects(group: Json) -> Array:
    """What a group term adds to each row, non-centred."""
    name, effects = group["name"], group["effects"]
    level = np.array(group["level"]) - 1
    term = f"{name}__{effects[0]}"
    sds = jnp.stack([positive(f"sd_{name}__{e}", prior) for e, prior in zip(effects, group["priors"])])
    values = numpyro.sample(f"z_{term}", dist.Normal().expand([int(level.max()) + 1, len(effects)]))
    if group["lkj"] is not None:
        factor = numpyro.sample(f"L_{term}", dist.LKJCholesky(len(effects), float(group["lkj"])))
        correlations = factor @ factor.T
        for i, j in zip(*np.triu_indices(len(effects), 1)):
            numpyro.deterministic(f"cor_{name}__{effects[i]}__{effects[j]}", correlations[i, j])
        values = values @ factor.T
    return ((values * sds)[level] * np.array(group["z"])).sum(axis=1)


def linear_predictor(predictor: Json) -> Array:
    names = [f"b_{name}" for name in predictor["coefficients"]]
    centred = jnp.stack([scalar(name, prior) for name, prior in zip(names, predictor["priors"])])
    coefficients = centred.at[0].add(-centred @ np.array(predictor["centre"], float))
    for name, value in zip(names, coefficients):
        numpyro.deterministic(name, value)
    return np.array(predictor["x"], float) @ coefficients + sum(map(group_effects, predictor["groups"]))


def ordered_beta(design: Json, eta: Array) -> Array:
    phi = positive("phi", design["priors"]["phi"])
    concentrations = np.array(design["priors"]["cutpoints"]["arguments"], float)
    shares = numpyro.sample("shares", dist.Dirichlet(concentrations))
    low = numpyro.deterministic("cut_low", special.logit(shares[0]))
    high = numpyro.deterministic("cut_high", -special.logit(shares[2]))
    y = np.interp(design["y"], design["bounds"], [0, 1])
    between = (y > 0) & (y < 1)
    inner = eta[between]
    mean = special.expit(inner)
    return (
        jax.nn.log_sigmoid(low - eta[y == 0]).sum()
        + jax.nn.log_sigmoid(eta[y == 1] - high).sum()
        + jnp.log(special.expit(inner - low) - special.expit(inner - high)).sum()
        + dist.Beta(mean * phi, (1 - mean) * phi).log_prob(y[between]).sum()
    )


def log_likelihood(design: Json, eta: Array) -> Array:
    family, y = design["family"], np.array(design["y"], float)
    if family == "ordered_beta":
        return ordered_beta(design, eta)
    if family == "binomial":
        p = INVERSE_LINKS[design["link"] or "logit"](eta)
        return (special.xlogy(y, p) + special.xlog1py(np.array(design["trials"]) - y, -p)).sum()
    sigma = positive("sigma", design["priors"]["sigma"])
    mean = INVERSE_LINKS[design["link"] or "identity"](eta)
    return dist.Normal(mean, sigma).log_prob(np.log(y) if family == "lognormal" else y).sum()


def model(design: Json) -> None:
    values = {name: np.array(column, float) for name, column in design.get("covariates", {}).items()}
    values |= {predictor["name"]: linear_predictor(predictor) for predictor in design["predictors"]}
    # Names are looked up as text, since R allows some that Python doesn't, such as lambda.
    curve = re.sub(r"\b[A-Za-z][\w.]*", r"named['\g<0>']", design["curve"]).replace("^", "**")
    eta = eval(curve, {"__builtins__": {}, "named": FUNCTIONS | values})
    numpyro.factor("y", log_likelihood(design, eta))


def main(data: str, output: str, seed: int, warmup: int, draws: int) -> None:
    numpyro.enable_x64()
    numpyro.enable_validation(False)
    # Compiling takes longer than a quick chain, and the next chain needs the same.
    jax.config.update("jax_compilation_cache_dir", str(Path(data).parent.parent / "cache"))
    jax.config.update("jax_persistent_cache_min_compile_time_secs", 0)
    design = json.loads(Path(data).read_text("utf-8"))
    kernel = numpyro.infer.NUTS(lambda: model(design))
    state = kernel.init(jax.random.PRNGKey(seed), warmup)
    constrain = kernel.postprocess_fn((), {})

    # Stepping by hand lets everything be compiled before the first line of progress starts the clock.
    def advance(state: Any) -> tuple[Any, Array]:
        state = kernel.sample(state, (), {})
        values = constrain(state.z)
        return state, jnp.stack([state.diverging, *(values[name] for name in names)])

    names = sorted(jax.eval_shape(constrain, state.z).keys() - state.z.keys())
    state = jax.tree.map(lambda leaf: jnp.asarray(leaf, jnp.result_type(leaf)), state)
    step = jax.jit(advance).lower(state).compile()

    with open(output, "w", buffering=1, encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["divergent__", *names])
        for iteration in range(1, warmup + draws + 1):
            if iteration in (1, warmup + 1, warmup + draws) or iteration % 10 == 0:
                phase = "Warmup" if iteration <= warmup else "Sampling"
                print(f"Iteration: {iteration} / {warmup + draws} ({phase})", flush=True)
            state, row = jax.block_until_ready(step(state))
            if iteration > warmup:
                writer.writerow(row.tolist())


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], *map(int, sys.argv[3:]))
