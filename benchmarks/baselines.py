"""What a careful researcher would write without ilpaper. Each returns what we do."""

from collections.abc import Callable

import jax
import jax.numpy as jnp
import numpy as np

import ilpaper as il


@jax.jit
def _gradient_step(
    layers: tuple[jax.Array, ...], x: jax.Array, y: jax.Array, rate: float
) -> tuple[tuple[jax.Array, ...], jax.Array]:
    def loss(layers: tuple[jax.Array, ...]) -> jax.Array:
        return jnp.sum((y - layers[1] @ (layers[0] @ x)) ** 2) / 2

    w1, w2 = (w - rate * g for w, g in zip(layers, jax.grad(loss)(layers), strict=True))
    return (w1, w2), w2 @ w1


def research_script(
    data: il.Dataset, weights: tuple[np.ndarray, ...], generations: int, epochs: int, step: float
) -> dict[str, np.ndarray]:
    """Train by a jitted step in a Python loop, with an SVD and four norms at every epoch.

    The data stay on the device, and the measurements use NumPy, which is the faster at this size.
    """
    blocks = [
        (data.blocks[f"y_{sink}"], data.blocks[f"x_{source}"])
        for sink in ("omega", "gamma")
        for source in ("omega", "gamma")
    ]
    singular = np.empty((generations, epochs, min(data.x.shape[1], data.y.shape[1])))
    norms = np.empty((generations, epochs, 4))
    with jax.enable_x64(True):
        x, y, start = jax.device_put((data.x.T, data.y.T, weights))
        rate = jnp.array(step / len(data.x))
        for generation in range(generations):
            layers = start
            for epoch in range(epochs):
                layers, on_device = _gradient_step(layers, x, y, rate)
                mapping = np.asarray(on_device)
                singular[generation, epoch] = np.linalg.svd(mapping, compute_uv=False)
                norms[generation, epoch] = [np.linalg.norm(mapping[block]) for block in blocks]
            y = on_device @ x
    return {"singular values": singular, "norms": norms}


def numpy_loop(
    data: il.Dataset,
    m: il.Modes,
    weights: tuple[np.ndarray, ...],
    generations: int,
    epochs: int,
    step: float,
    *,
    every_epoch: bool,
) -> np.ndarray:
    """Train in NumPy, on the correlation matrices. Returns generations × times × modes.

    It updates in place, folds the step into the correlations, and takes the strengths from the
    stored layers in one pass afterwards.
    """
    sigma_x, sigma_yx = step * data.sigma_x, step * data.sigma_yx
    times = epochs if every_epoch else 1
    firsts, seconds = (np.empty((generations, times, *layer.shape)) for layer in weights)
    wide = len(weights[0]) > len(weights[1])  # decides the cheaper order of the product
    for generation in range(generations):
        w1, w2 = (layer.copy() for layer in weights)
        for epoch in range(epochs):
            error = sigma_yx - (w2.dot(w1).dot(sigma_x) if wide else w2.dot(w1.dot(sigma_x)))
            change = error.dot(w1.T)
            w1 += w2.T.dot(error)
            w2 += change
            if every_epoch:
                firsts[generation, epoch], seconds[generation, epoch] = w1, w2
        firsts[generation, -1], seconds[generation, -1] = w1, w2
        sigma_yx = w2 @ (w1 @ sigma_x)
    if wide:
        return np.sum(m.u * (seconds @ firsts @ m.v), axis=-2)
    return np.sum((seconds.mT @ m.u) * (firsts @ m.v), axis=-2)


def word_loop(
    meanings: list[tuple[int, ...]], words: list[str], seen: int, generations: int, chains: int
) -> list[list[list[str]]]:
    """Do as `transmit` does, for words of one length and attributes numbered from 0.

    It makes the same random draws, takes the same step, and looks for convergence as often.
    """
    attributes = [np.eye(max(values) + 1)[list(values)] for values in zip(*meanings, strict=True)]
    inputs = np.hstack([*attributes, np.eye(len(words))])
    used = list(dict.fromkeys("".join(words)))
    alphabet, start = np.array(used), np.array([list(map(used.index, word)) for word in words])
    said = []
    for generator in np.random.default_rng(0).spawn(chains):
        letters, chain = start, []
        for _ in range(generations):
            heard = generator.permutation(len(words))[:seen]
            targets = np.eye(len(alphabet))[letters[heard]].reshape(seen, -1)
            outputs = inputs @ _converged(inputs[heard], targets, generator).T
            letters = outputs.reshape(*start.shape, -1).argmax(axis=-1)
            chain.append(["".join(word) for word in alphabet[letters]])
        said.append(chain)
    return said


def _converged(x: np.ndarray, y: np.ndarray, generator: np.random.Generator) -> np.ndarray:
    """Return a deep learner's mapping. With so few examples, they cost less than correlations."""
    width = min(y.shape)
    w1 = generator.normal(0, 1e-6, (width, x.shape[1]))
    w2 = generator.normal(0, 1e-6, (y.shape[1], width))
    rate = 0.9 / (np.linalg.norm(x, 2) ** 2 * np.linalg.norm(np.linalg.pinv(x) @ y, 2))
    columns, targets = x.T.copy(), y.T.copy()
    while np.abs(targets - w2 @ w1 @ columns).max() >= 1e-7:
        for _ in range(200):
            hidden = w1.dot(columns)
            error = targets - w2.dot(hidden)
            error *= rate
            w1 += w2.T.dot(error).dot(x)
            w2 += error.dot(hidden.T)
    return w2 @ w1


def jitted_chain(forward: Callable, epochs: int, step: float) -> Callable:
    """Return a chain of any network, with a generation compiled once and kept."""

    @jax.jit
    def train(params: tuple, x: jax.Array, y: jax.Array) -> jax.Array:
        def loss(params: tuple) -> jax.Array:
            return jnp.sum((y - forward(params, x)) ** 2) / (2 * len(x))

        def update(_: int, params: tuple) -> tuple:
            return jax.tree.map(lambda w, g: w - step * g, params, jax.grad(loss)(params))

        return forward(jax.lax.fori_loop(0, epochs, update, params), x)

    def chain(data: il.Dataset, weights: tuple[np.ndarray, ...], generations: int) -> np.ndarray:
        x, y, start = jax.device_put((data.x, data.y, weights))
        return np.array([y := train(start, x, y) for _ in range(generations)])

    return chain


def jitted_chain_with_state(
    forward: Callable, train: Callable, epochs: int, step: float
) -> Callable:
    """Return such a chain for Flax, with batch norm and dropout. It draws the keys that we do."""

    @jax.jit
    def learn(weights: dict, key: jax.Array, x: jax.Array, y: jax.Array) -> jax.Array:
        def loss(params: dict, state: dict, key: jax.Array) -> tuple[jax.Array, dict]:
            outputs, state = train({"params": params, **state}, key, x)
            return jnp.sum((y - outputs) ** 2) / (2 * len(x)), state

        def update(i: int, carry: tuple[dict, dict]) -> tuple[dict, dict]:
            slopes, state = jax.grad(loss, has_aux=True)(*carry, jax.random.fold_in(key, i))
            return jax.tree.map(lambda w, g: w - step * g, carry[0], slopes), state

        start = weights["params"], {"batch_stats": weights["batch_stats"]}
        params, state = jax.lax.fori_loop(0, epochs, update, start)
        return forward({"params": params, **state}, x)

    def chain(data: il.Dataset, weights: dict, generations: int) -> np.ndarray:
        x, y, start = jax.device_put((data.x, data.y, weights))
        root = jax.random.fold_in(jax.random.key(0), np.uint32(2**32 - 1))
        keys = (jax.random.fold_in(root, generation) for generation in range(generations))
        return np.array([y := learn(start, key, x, y) for key in keys])

    return chain
