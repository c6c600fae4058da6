"""The addresses of the panel's pages and REST endpoints."""

from django.urls import path

from elicitation.panels.api import views as rest
from elicitation.panels.pages import panel

CHANGE = "networks/<uuid:network_id>/changes/<int:number>/"
ASSIGNMENT = CHANGE + "assignments/<int:assignment_id>/"

pages = [
    path(ASSIGNMENT + "edit/", panel.edit, name="edit"),
    path(ASSIGNMENT + "renew/", panel.renew, name="renew"),
    path(ASSIGNMENT + "remind/", panel.remind, name="remind"),
    path(ASSIGNMENT + "revoke/", panel.revoke, name="revoke"),
    path(CHANGE + "answers/", panel.panel, name="panel"),
    path(CHANGE + "answers/given/", panel.given_answers, name="given"),
    path(CHANGE + "answers/invite/", panel.invite, name="invite"),
    path(CHANGE + "answers/myself/", panel.answer_myself, name="myself"),
    path(CHANGE + "answers/decide/", panel.decide, name="decide"),
    path(CHANGE + "answers/stop/", panel.stop, name="stop"),
    path(CHANGE + "answers/resume/", panel.resume, name="resume"),
    path(CHANGE + "answers/fillers/", panel.accept_fillers, name="fillers"),
    path(CHANGE + "answers/second-round/", panel.second_round, name="second_round"),
    path(CHANGE + "answers/close-round/", panel.close_round, name="close_round"),
]

api = [
    path(CHANGE + "assignments/", rest.Assignments.as_view(), name="api-assignments"),
    path(CHANGE + "assignments/mine/", rest.OwnAssignment.as_view(), name="api-assignment-mine"),
    path(ASSIGNMENT, rest.OneAssignment.as_view(), name="api-assignment"),
    path(ASSIGNMENT + "link/", rest.AssignmentLink.as_view(), name="api-assignment-link"),
    path(ASSIGNMENT + "reminders/", rest.Reminder.as_view(), name="api-assignment-reminders"),
    path(CHANGE + "panel/", rest.Panel.as_view(), name="api-panel"),
    path(CHANGE + "panel/answers/", rest.PanelAnswers.as_view(), name="api-panel-answers"),
    path(CHANGE + "panel/decisions/", rest.Decisions.as_view(), name="api-panel-decisions"),
    path(CHANGE + "panel/stop/", rest.Stop.as_view(), name="api-panel-stop"),
    path(CHANGE + "panel/fillers/", rest.Fillers.as_view(), name="api-panel-fillers"),
    path(CHANGE + "panel/round/", rest.Round.as_view(), name="api-panel-round"),
]
