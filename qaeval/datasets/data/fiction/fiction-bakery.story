For nine years, the first light on Cordwainer Street came on at ten past three in the morning.

This week it stayed off, and regulars who arrived for their usual loaf found a handwritten note taped to the door: "Gone to collect a medal. Back Thursday."

The note was no joke. Ilse Varnhagen, a former bus mechanic who taught herself to bake from library books, has won the Golden Peel, the country's top prize for bread.

Varnhagen, 52, beat 340 other bakers at the final in the capital on Sunday with a rye loaf flavoured with smoked plums.

She is the first winner in the competition's 61-year history who has never had a lesson or served an apprenticeship.

"I thought they had read out the wrong name," she said. "I actually turned round to see who was getting up."

The judges taste every entry without knowing who made it. Their chairman, Osric Pellow, said the decision had taken less than five minutes.

"Usually we argue until the caretaker throws us out," he said. "This time we just sat there and finished the loaf."

Varnhagen spent 22 years repairing gearboxes at the municipal depot in Thessaly Cross before it closed. She used her redundancy pay to rent a former launderette, and built her oven from parts of a scrapped coach.

The early results were not promising. By her own count she threw away 600 loaves in the first winter, and a neighbour's goats grew tired of them.

"An engine tells you what is wrong if you listen," she said. "It turns out dough does too. It just speaks more slowly."

The winning recipe came about by accident, when a tray of fruit was left overnight above the embers. The dough rests for two days before it is baked, and she can make only 40 loaves at a time.

The title has changed the fortunes of past winners, two of whom now run national chains. A supermarket group telephoned on Monday to ask about buying the recipe, but Varnhagen said she had turned it down.

Instead she plans to spend the prize money of 25,000 crowns on opening a night school for unemployed adults in the empty shop next door.

The town's mayor, Benedek Oyelaran, said the council would waive the rates on the building for the first year.

"People here have had a lot of doors closed on them," he said. "It is good to see somebody open one."

Customers, meanwhile, are bracing themselves for longer queues. One of them, retired teacher Maud Ferriby, said she had mixed feelings about the news.

"Of course I am delighted for her," she said. "But it was our secret, and now I shall have to get up earlier."

The bakery reopens on Thursday. Prices, according to a second note that has since appeared under the first, will stay the same.

@highlight

Ilse Varnhagen, a former bus mechanic, wins the Golden Peel bread prize

@highlight

She beat 340 other bakers with a rye loaf flavoured with smoked plums

@highlight

Prize money will be spent on a night school for unemployed adults
