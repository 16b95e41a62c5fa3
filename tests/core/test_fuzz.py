import io
import tracemalloc
import zipfile

import pytest

from benchmarks.fuzz import READERS, outcome
from knn_core import InputError
from knn_core.files import File, list_files


@pytest.mark.parametrize("name", READERS)
def test_damaged_input_is_read_or_plainly_refused(name):
    assert {outcome(name, seed) for seed in range(300)} in ({"read", "refused"}, {"refused"})


def test_a_zip_that_understates_its_size_is_not_unpacked():
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("1_0.txt", bytes(50_000_000))
        archive.infolist()[0].file_size = 1000
    (file,) = list_files(File("small.zip", 0, content.getvalue))
    tracemalloc.start()
    with pytest.raises(InputError, match="damaged"):
        file.read()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1_000_000
