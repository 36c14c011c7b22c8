"""Which column is what. Names nominate columns by tier, values veto them, and one survives or it is asked.

nominees, relations      what names say, and what values say
truth, predictions       the tiers for each of the two roles
kinds                    whether the values are labels or amounts, which chooses the task
search                   the state of a search, and `TaskRoles`, through which each task takes part
finding                  the steps, in order
"""
