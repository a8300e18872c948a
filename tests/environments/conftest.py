import pytest

from bioreward._verifiers import installed_apis


@pytest.fixture(params=["classic", "v1"])
def api(request):
    if request.param not in installed_apis():
        pytest.skip(f"this release of verifiers has no {request.param} API")
    return request.param
