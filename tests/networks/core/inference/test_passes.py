import numpy as np
import pytest

from networks.core.inference import Passes, tree_for


@pytest.mark.parametrize("seed", range(60))
def test_repeated_passes_agree_with_einsum(seed):
    rng = np.random.default_rng(seed)
    sizes = {name: int(rng.integers(1, 4)) for name in "abcdefg"}
    scopes = ["".join(rng.permutation(list(sizes))[: rng.integers(1, 4)]) for _ in range(rng.integers(1, 8))]
    root = "".join(rng.permutation(sorted({*"".join(scopes)}))[: rng.integers(1, 4)])
    tree = tree_for([root, *scopes], sizes, rooted=True)
    tables = [rng.random(shape) for shape in tree.shapes[1 : len(scopes) + 1]]
    changing = rng.permutation(len(scopes))[: rng.integers(1, len(scopes) + 1)].tolist()
    passes = Passes(tree, tables, [i + 1 for i in changing])
    downs = [passes.pass_down(1), passes.pass_down(3)]
    for _ in range(2):
        np.testing.assert_allclose(passes.joint, np.einsum(f"{','.join(scopes)}->{root}", *tables).ravel())
        for down in downs:
            down.weights[:] = rng.random(down.weights.shape)
            weights = down.weights.reshape(*tree.shapes[0], -1)
            expected = [
                np.einsum(f"{root}z,{','.join(scopes)}->{scopes[i]}z", weights, *tables) / tables[i][..., None]
                for i in changing
            ]
            np.testing.assert_allclose(down.run()[passes.positions].ravel(), np.concatenate(expected, axis=None))
        for i in changing:
            tables[i] = rng.random(tables[i].shape)
        passes.entries[passes.positions] = np.concatenate([tables[i] for i in changing], axis=None)
        passes.pass_up()
