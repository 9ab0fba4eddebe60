"""Mails reports when they are due. One that was missed or failed is sent later, never skipped."""

import logging
from datetime import date, datetime, time, timedelta

from django.conf import settings
from django.core.mail import EmailMessage
from django.urls import reverse
from django.utils import timezone, translation
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from dashboard.audit import log
from dashboard.audit.models import Action
from dashboard.reports import charts, files, tables
from dashboard.reports.days import DAY, Days
from dashboard.reports.models import Every, Subscription
from dashboard.reports.report import Report

logger = logging.getLogger(__name__)

SENT_AT, AGAIN_AFTER = time(6), timedelta(minutes=10)
SCHEDULE = "(schedule)"
FAILED = gettext_noop("The mail server could not be reached, or refused the message.")


def days_before(day: date, every: str) -> Days:
    if every == Every.DAY:
        return Days.ending(day - DAY, 1)
    return Days.week_before(day) if every == Every.WEEK else Days.month_before(day)


def next_after(day: date, every: str) -> date:
    while days_before(day := day + DAY, every).last != day - DAY:
        pass
    return day


def message(subscription: Subscription, days: Days) -> EmailMessage:
    report = Report(subscription.site, days)
    with translation.override(subscription.language):
        subject = " · ".join([_("Safety report"), files.title(report), tables.days_text(report)])
        lines = [
            "{heading}: {figure} ({before})".format(**card) for card in charts.headline(report)
        ]
        if settings.SITE_URL:
            lines += ["", settings.SITE_URL + reverse("report", query=report.query)]
        return EmailMessage(
            subject=" ".join(subject.split()),
            body="\n".join(lines),
            to=subscription.recipients,
            attachments=[files.file_of(report, suffix) for suffix in files.FORMATS],
        )


def send(subscription: Subscription, day: date, sender: object = SCHEDULE) -> bool:
    """The report that is due on this day."""
    row, days = (
        Subscription.objects.filter(pk=subscription.pk),
        days_before(day, subscription.every),
    )
    mail = message(subscription, days)
    try:
        mail.send()
    except OSError as error:
        logger.warning("A report could not be mailed: %s", type(error).__name__)
        row.update(error=FAILED)
        return False
    row.update(error="", sent_at=timezone.now())
    subject = f"The report from {days.first} to {days.last}"
    log.record(sender, subscription.site, Action.EXPORTED, subject, f"Mailed to {subscription}")
    return True


def send_due() -> None:
    now = timezone.now()
    free = Subscription.objects.filter(not_before__lte=now)
    for subscription in free.select_related("site"):
        day = subscription.next_day
        is_due = datetime.combine(day, SENT_AT, subscription.site.zone) <= now
        claim = free.filter(pk=subscription.pk, next_day=day)
        if is_due and claim.update(not_before=now + AGAIN_AFTER) and send(subscription, day):
            Subscription.objects.filter(pk=subscription.pk).update(
                next_day=next_after(day, subscription.every), not_before=now
            )
