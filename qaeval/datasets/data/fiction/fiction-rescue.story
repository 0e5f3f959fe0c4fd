Five cavers who were trapped underground by rising water were brought out alive early on Monday, after a rescue that lasted 31 hours.

The group had been exploring Gallow Pot, a limestone system in the Skerrin Hills, when a thunderstorm flooded the only passage to the surface on Saturday afternoon.

The alarm was raised by a farmer, who noticed that their van was still parked in his lane after dark.

More than 120 volunteers joined the operation. With the passage too narrow for divers to lead anyone through, rescuers built a dam from sandbags and hay bales to divert a stream away from the entrance.

Six pumps then ran through Sunday until the water had dropped far enough to leave a hand's width of air.

"It was the longest day I have spent on that hill," said rescue controller Imre Castellane. "Every time we gained ten centimetres, it started raining again."

The cavers, three men and two women aged between 24 and 58, had climbed to a ledge about 90 metres below ground. They shared two flasks of soup and kept one lamp burning at a time to save their batteries.

Their leader, Sunniva Brandreth, said they had passed the time by planning an enormous breakfast and trying to remember the words of songs.

"We knew people would come," she said. "What we didn't know was whether the water would get to us first. It stopped about a metre below our boots."

A diver reached the ledge at midday on Sunday with dry clothes, chocolate and a telephone line. The first of the group emerged shortly after three on Monday morning, to applause from villagers who had been serving tea in a barn.

One man was flown to hospital with a broken ankle. The others were treated at the scene for the effects of cold and allowed to go home.

All five are experienced members of a university club, and had checked the forecast before setting out. The weather service acknowledged that the storm had formed with little warning, dropping a month's rain in two hours.

Castellane said the group had done everything right, and rejected suggestions that they should be sent a bill.

"If people are afraid of the cost they call us late, and then we bring out bodies," he said.

The cave will stay closed until a rain gauge and warning light have been installed at the entrance. Its owner said the work should be finished by September.

The rescue team, which depends on donations, lost about a kilometre of rope and two of its pumps. An appeal set up by the cavers' families had passed its target by Monday lunchtime.

Brandreth said she would go underground again, though not this week. The breakfast, she added, had been everything they hoped for.

@highlight

Five cavers are rescued from flooded Gallow Pot after 31 hours

@highlight

A farmer raised the alarm when he saw their van still parked after dark

@highlight

Rescuers built a dam to divert a stream from the entrance

@highlight

One man was flown to hospital with a broken ankle
