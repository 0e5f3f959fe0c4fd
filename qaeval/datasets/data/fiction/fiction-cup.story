They came on tractors, in a borrowed school bus and, in one case, on horseback.

By kick-off almost the entire population of Little Harrowby was packed behind one goal, and by the final whistle few of them had any voice left.

Their team of part-timers had just knocked Castlemere United, the holders, out of the Federation Cup.

Harrowby Rovers won 2-1 after extra time on Saturday, against opponents who play four divisions above them and whose captain earns more in a week than their whole squad does in a season.

The winner was scored in the 118th minute by substitute Dario Quennell, a postman who had finished his round at noon.

"I meant to cross it," Quennell admitted. "I'll be telling my grandchildren something different."

Castlemere had taken the lead after only six minutes through Anselm Birkholt, and for half an hour a rout looked likely. They hit the post twice and had a goal ruled out for offside.

But the visitors were unsettled by a sloping pitch and steady rain, and Rovers drew level just after the break when defender Col Matheny headed in from a corner.

The home side's other hero was their 41-year-old goalkeeper, Wendell Achterberg, who saved a penalty in the last minute of normal time. He had retired in the summer, and returned only because his successor broke a thumb.

"I dived that way because the other hip doesn't work," he said.

Castlemere manager Ruben Sarkissian made eight changes to his usual side, and was booed by the travelling supporters as he left the field.

"The responsibility is mine," he said. "They wanted it more than we did, and that is a painful thing to say. I went into their dressing room to tell them so."

Rovers were close to folding two years ago, when a flood destroyed their clubhouse and the insurers refused to pay. Supporters kept the club alive with raffles and a sponsored walk to the coast.

The cup run has already earned about 180,000 crowns in television fees. Club secretary Nora Blythewood said the money would pay for new floodlights, as the present ones were bought second-hand from a quarry.

"We have to switch off the tea urn to run all four," she said.

Rovers will travel to Eastwick Athletic in the quarter-final next month. No team from their level has ever gone so far in the competition.

Their manager, Gil Tarrant, said training would go ahead as usual on Tuesday, provided that enough of the players could get away from work.

Quennell, for his part, was due back at the sorting office at five on Monday morning. He expected the round to take longer than usual.

@highlight

Part-timers Harrowby Rovers beat cup holders Castlemere United 2-1 after extra time

@highlight

Postman Dario Quennell scored the winner in the 118th minute

@highlight

Television fees from the cup run will pay for new floodlights

@highlight

Rovers travel to Eastwick Athletic in the quarter-final
