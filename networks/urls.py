"""The addresses of a network's pages."""

from django.urls import include, path

from networks.pages import cases, create_network, files, graph, policy, settings, tables

of_a_network = [
    path("", graph.page, name="detail"),
    path("graph/structure/", graph.structure, name="structure"),
    path("graph/beliefs/", graph.beliefs, name="beliefs"),
    path("graph/node/", graph.node_panel, name="node-panel"),
    path("graph/arc/", graph.arc_panel, name="arc-panel"),
    path("imported/", create_network.imported, name="imported"),
    path("table/", tables.table, name="table"),
    path("unassessed/", tables.unassessed, name="unassessed"),
    path("policy/", policy.policy, name="policy"),
    path("cases/", cases.index, name="cases"),
    path("cases/new/", cases.edit, name="case-new"),
    path("cases/<int:case_id>/", cases.edit, name="case"),
    path("files/", files.index, name="files"),
    path("download/", files.download, name="download"),
    path("settings/", settings.index, name="settings"),
    path("settings/edit/", settings.edit, name="edit"),
    path("settings/delete/", settings.delete, name="delete"),
    path("members/add/", settings.add_member, name="member-add"),
    path("members/role/", settings.change_role, name="member-role"),
    path("members/remove/", settings.remove_member, name="member-remove"),
    path("invitations/", settings.invite, name="invite"),
    path("invitations/<uuid:invitation_id>/withdraw/", settings.withdraw_invitation, name="invitation-withdraw"),
    path("audit/", settings.trail, name="trail"),
]

app_name = "networks"
urlpatterns = [
    path("", create_network.index, name="list"),
    path("networks/new/", create_network.empty, name="new"),
    path("networks/example/", create_network.example, name="example"),
    path("networks/upload/", create_network.upload, name="upload"),
    path("networks/upload/<uuid:job_id>/", create_network.importing, name="importing"),
    path("networks/<uuid:network_id>/", include(of_a_network)),
]
