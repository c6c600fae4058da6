"""The beginnings of addresses, which pages and REST share."""

NETWORK = "networks/<uuid:network_id>/"
VERSION = NETWORK + "versions/<int:number>/"
COMPARED = NETWORK + "compare/<int:before>/<int:after>/"
CHANGES = NETWORK + "changes/"
CHANGE = CHANGES + "<int:number>/"
ASSIGNMENT = CHANGE + "assignments/<int:assignment_id>/"
