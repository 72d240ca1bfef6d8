"""The words that may stand in any question and change nothing in it.

None of them counts, compares or denies, and none names a rule or a circumstance that has one.
"""

OTHERS = "opponent enemy foe target victim defender"
PEOPLE = f"""{OTHERS} guy girl guard cop thug npc pc player character attacker shooter someone him
them man woman kid sleeper mortal monster villain hunter sentry cultist raider soldier bandit
boss"""
FILLER = """what whats how which likely often odds chance chances probability prob likelihood
percent will would can could should do does did if that this i we me he she they you it im m ve d ll
re am be been being ca wo hes shes theyre thats lets let please pls plz thanks thx hey hi ok okay so
just only total roll rolls rolling throw throws throwing make makes making made get gets getting got
gotta have has had having give gives gimme try tries trying attempt attempts attempting test tests
check checks succeed succeeds succeeding success successful pass passes passing fail fails failing
failure miss misses win wins winning work works for to on in with using use uses and but when while
also then about there here any anything lol yikes ugh still now actually really totally basically
honestly right well um uh hmm yo quick question expect expected tell show know say says wondering
curious like normally usually typical typically straight plain simple flat full spread another
gonna going wanna manage manages managing since because bc whole status contest scene tonight must
yes set yield breakdown rare faces fare into old working today"""
SCENERY = """pick picks picking climb climbs climbing jump jumps jumping leap sneak sneaks sneaking
hide hides hiding spot spots spotting notice notices see hear find search searching track lie lies
lying bluff persuade convince intimidate seduce charm hack hacks hacking drive swim swimming run
runs running lift open break heal heals healing fix repair recall remember escape grab catch stab
stabs slash slashes kick kicks claws bite bites past lock door wall fence gap trap ambush clue car
horse computer mainframe window river cliff roof rope street crowd library room bar alley forest
poison infection katana club fireball lightning bolt ward teleport shapeshift scry illusion"""
"""What is going on. Before a number, such a word is the name of a trait."""
