"""Assignments, and the experts who confirm cases and answer questions.

One expert's way runs through `confirming`, `asking` and `saving`. The engineer's runs through `assignments` and `links`,
and then `stances` and `agreement`, which make one set of answers out of a panel's.
"""
