"""Assignments, and the experts who confirm cases and answer questions.

An expert goes through `confirming`, `asking` and `saving`. The engineer makes `assignments` and `links`, and
`stances` and `agreement` turn all the experts' answers into one set.
"""
