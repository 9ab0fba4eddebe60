"""What most views begin with."""

from django.http import HttpRequest, QueryDict


def posted(request: HttpRequest) -> QueryDict | None:
    """A form's data, which binds it even when it is empty."""
    return request.POST if request.method == "POST" else None
