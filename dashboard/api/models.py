import secrets
from datetime import timedelta

from django.db import models
from django.utils import timezone

from dashboard.accounts.models import Role, User, digest
from dashboard.audit.log import Settings, yes_no
from dashboard.sites.models import NAME_LENGTH, Site
from dashboard.wording import in_english

PREFIX = "sst_"  # by which a leaked one can be found
USE_NOTED_EVERY = timedelta(minutes=1)


class Token(models.Model):
    """Acts as its user, with no more than the role and the site that it is limited to."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=NAME_LENGTH)
    secret_digest = models.CharField(max_length=64, unique=True)
    site = models.ForeignKey(Site, models.CASCADE, null=True, blank=True)
    role = models.PositiveSmallIntegerField(choices=Role, default=Role.SUPERVISOR)
    may_write = models.BooleanField(default=False)
    made_at = models.DateTimeField(default=timezone.now)
    used_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["user__username", "-pk"]

    def __str__(self) -> str:
        return f"API token {self.name} of {self.user}"

    def issue(self) -> str:
        """Saves it, and returns its secret, which nothing keeps."""
        secret = PREFIX + secrets.token_urlsafe(32)
        self.secret_digest = digest(secret)
        self.save()
        return secret

    @classmethod
    def presented(cls, secret: str) -> Token | None:
        row, now = cls.objects.filter(secret_digest=digest(secret)), timezone.now()
        if token := row.filter(user__is_active=True).select_related("user").first():
            token.user.role_limit, token.user.site_limit = token.role, token.site_id
            if not token.used_at or now - token.used_at > USE_NOTED_EVERY:
                row.update(used_at=now)
        return token

    @in_english()
    def settings(self) -> Settings:
        return {"Role": self.get_role_display(), "May write": yes_no(self.may_write)}
