"""The addresses of the pages for managing a panel."""

from django.urls import path

from elicitation.changes.paths import ASSIGNMENT, CHANGE
from elicitation.panels.pages import own_answers, panel

app_name = "panels"
urlpatterns = [
    path(ASSIGNMENT + "edit/", panel.edit, name="edit"),
    path(ASSIGNMENT + "times/", panel.likely_times, name="times"),
    path(ASSIGNMENT + "renew/", panel.renew, name="renew"),
    path(ASSIGNMENT + "remind/", panel.remind, name="remind"),
    path(ASSIGNMENT + "revoke/", panel.revoke, name="revoke"),
    path(CHANGE + "answers/", panel.panel, name="panel"),
    path(CHANGE + "answers/given/", panel.given_answers, name="given"),
    path(CHANGE + "answers/by-expert/", own_answers.own_answers, name="own_answers"),
    path(CHANGE + "answers/times/", panel.likely_times, name="times"),
    path(CHANGE + "answers/invite/", panel.invite, name="invite"),
    path(CHANGE + "answers/myself/", panel.answer_myself, name="myself"),
    path(CHANGE + "answers/decide/", panel.decide, name="decide"),
    path(CHANGE + "answers/stop/", panel.stop, name="stop"),
    path(CHANGE + "answers/resume/", panel.resume, name="resume"),
    path(CHANGE + "answers/fillers/", panel.accept_fillers, name="fillers"),
    path(CHANGE + "answers/second-round/", panel.second_round, name="second_round"),
    path(CHANGE + "answers/close-round/", panel.close_round, name="close_round"),
]
