"""The REST addresses of networks."""

from django.urls import include, path

from networks.api import cases, members, networks, queries, versions

of_a_network = [
    path("", networks.OneNetwork.as_view(), name="api-network"),
    path("versions/", versions.Versions.as_view(), name="api-versions"),
    path("versions/<int:number>/", versions.OneVersion.as_view(), name="api-version"),
    path("versions/<int:number>/network/", versions.VersionNetwork.as_view(), name="api-version-network"),
    path("nodes/", versions.Nodes.as_view(), name="api-nodes"),
    path("rows/", versions.TableRows.as_view(), name="api-rows"),
    path("unassessed/", versions.UnassessedRows.as_view(), name="api-unassessed"),
    path("download/", versions.VersionFile.as_view(), name="api-download"),
    path("query/", queries.Querying.as_view(), name="api-query"),
    path("solve/", queries.Solving.as_view(), name="api-solve"),
    path("cases/", cases.Cases.as_view(), name="api-cases"),
    path("cases/<int:case_id>/", cases.OneCase.as_view(), name="api-case"),
    path("members/", members.Members.as_view(), name="api-members"),
    path("members/<str:username>/", members.OneMember.as_view(), name="api-member"),
    path("invitations/", members.Invitations.as_view(), name="api-invitations"),
    path("invitations/<uuid:invitation_id>/", members.OneInvitation.as_view(), name="api-invitation"),
    path("audit/", networks.Trail.as_view(), name="api-trail"),
    path("audit/download/", networks.TrailFile.as_view(), name="api-trail-download"),
]

urlpatterns = [
    path("networks/", networks.Networks.as_view(), name="api-networks"),
    path("networks/example/", networks.Example.as_view(), name="api-example"),
    path("networks/<uuid:network_id>/", include(of_a_network)),
]
