"""Random steps of the environments, with the observation and the mask made at each one."""

import os
import time

import numpy as np
from measuring import SAMPLES, Row

import turnkit_learning

SIZE = 1_024
SECONDS = 1.5
ROUNDS = 3


def rate(step, steps_a_call):
    step()
    began, calls = time.perf_counter(), 0
    while time.perf_counter() - began < SECONDS:
        step()
        calls += 1
    return calls * steps_a_call / (time.perf_counter() - began)


def row(work, peer, ours, theirs, steps_a_call, target):
    """The best of a few rounds of each. They alternate, to share the machine's bad spells."""
    rounds = [(rate(ours, steps_a_call), rate(theirs, steps_a_call)) for _ in range(ROUNDS)]
    mine, others = map(max, zip(*rounds, strict=True))
    return Row(work, f"{mine:,.0f}", f"{peer}, {others:,.0f}", mine / others, target, speedup=True)


def our_step(spec):
    batch, rng = turnkit_learning.Batch(spec, SIZE), np.random.default_rng(0)

    def step():
        mask = batch.legal_action_mask
        batch.step((rng.random(mask.shape, np.float32) + mask).argmax(axis=1))

    return step


def pgx_step(name):
    """The choice of actions, the step and the restart are all in one jitted function."""
    import jax
    import pgx
    from pgx.experimental import act_randomly, auto_reset

    env = pgx.make(name)

    @jax.jit
    def advance(state, key):
        key, choosing, stepping = jax.random.split(key, 3)
        actions = act_randomly(choosing, state.legal_action_mask)
        keys = jax.random.split(stepping, SIZE)
        return jax.vmap(auto_reset(env.step, env.init))(state, actions, keys), key

    key = jax.random.PRNGKey(0)
    now = [jax.jit(jax.vmap(env.init))(jax.random.split(key, SIZE)), key]

    def step():
        now[:] = jax.block_until_ready(advance(*now))

    return step


def batches(options):
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    othello = pgx_step("othello")
    for title, spec, theirs, target in [
        ("Connect Four", "connect4", pgx_step("connect_four"), 2),
        ("Othello", "othello", othello, 2),
        ("The sample Othello", str(SAMPLES / "othello.py"), othello, 1),
    ]:
        work = f"{title}, random steps a second in a `Batch` of {SIZE:,}"
        yield row(work, "pgx", our_step(spec), theirs, SIZE, target)


def agent_cycle(options):
    from pettingzoo.classic.connect_four.connect_four import raw_env

    def stepper(env):
        rng = np.random.default_rng(0)
        env.reset(seed=0)

        def step():
            observed, _, terminated, truncated, _ = env.last()
            if terminated or truncated:
                env.reset()
                observed = env.last()[0]
            legal = observed["action_mask"].nonzero()[0]
            env.step(int(legal[int(rng.random() * len(legal))]))

        return step

    ours, theirs = stepper(turnkit_learning.pettingzoo_env("connect4")), stepper(raw_env())
    yield row("Connect Four, steps a second through AEC", "PettingZoo's own", ours, theirs, 1, 5)
