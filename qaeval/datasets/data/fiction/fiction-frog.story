A frog that was declared extinct more than 40 years ago has been found alive in an abandoned railway tunnel, scientists announced on Wednesday.

The copper-throated reed frog, which is no longer than a thumbnail, was last recorded in 1981, shortly before the marshes where it lived were drained for farmland.

It was rediscovered by a schoolgirl, who recorded an unfamiliar call while walking her dog in the Orlane Valley and sent it to a wildlife charity.

"It sounded like someone flicking a comb," said Yeva Lindqvist-Amadi, 13. "None of the apps knew what it was."

The clip sat in an inbox for three weeks before it reached Dr. Caspar Nwosu, an amphibian specialist at the University of Tarn. He compared it with the only known recording, a tape made by a student in 1968.

"I played them one after the other and then I had to go for a walk," he said.

A survey in April counted about 200 adults living in flooded drains along the first stretch of the tunnel. Genetic tests on skin swabs have since matched them to specimens in the national museum.

Researchers believe the tunnel's steady temperature protected the colony from a fungal disease that has devastated frogs elsewhere in the region. None of the animals tested was carrying it.

The population is still at great risk, the team said, because a single spill or dry summer could wipe it out.

Thirty of the frogs will be taken to Marlowe Zoo to start a breeding programme, with the aim of releasing their offspring into restored wetland within five years.

The discovery is awkward for the county council, which had planned to reopen the tunnel as part of a cycle route. Work was due to begin in the autumn and has now been suspended.

"Nobody wants to be the person who ran over the last one," said councillor Hester Dunmow. She said officials were studying a diversion over the hill, although it would be steep.

Cycling groups said they accepted the delay but hoped the route would not be abandoned.

The exact site is being kept secret to deter collectors, and cameras have been installed at both entrances. Visitors could also carry the disease in on their boots.

Nwosu said the find showed how little of the countryside had been properly searched.

"We looked for this animal for decades in all the places where it ought to be," he said. "It never occurred to us to look where it could be left alone."

Yeva has been named as an author of the scientific paper describing the colony. She said she had not yet decided whether to become a biologist, as she also likes drums.

@highlight

Copper-throated reed frog, last recorded in 1981, is found in an abandoned railway tunnel

@highlight

A schoolgirl recorded its call while walking her dog

@highlight

Survey counted about 200 adults

@highlight

Thirty will go to Marlowe Zoo for a breeding programme
