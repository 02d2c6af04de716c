# Every job writes its file whole or not at all, so a killed run needs no unlocking or cleaning up.
rerun-incomplete: true
nolock: true
# The default solver spends longer choosing among these small jobs than they take to run.
scheduler: greedy
