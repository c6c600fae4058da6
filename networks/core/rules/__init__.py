"""Rules that give a node's whole table, such as "yes if any parent is yes", a weighted score or a formula.

`rule` has the stored value and its table, `statement` the same in names, `formula` the safe arithmetic, `wording` the
sentences for people, and `find_rule` the search for a rule behind a given table. `rare_outcomes` finds what a formula
seldom gives, with the help of `bounds`.
"""
