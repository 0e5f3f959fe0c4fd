The main road bridge into Port Averill will stay shut for at least six weeks after engineers found cracks in two of its steel cables, the regional transport authority said on Tuesday.

The Kestrel Bridge, which carries about 48,000 vehicles a day, was closed without warning on Monday evening, stranding commuters on both banks of the estuary.

Some drivers waited four hours before police turned them round. Others abandoned their cars and walked home along the towpath.

The damage was spotted by a drone during a routine survey. Inspectors who climbed the north tower afterwards found that salt water had seeped under the cables' protective wrapping.

"There was never any danger of collapse, but we were not prepared to leave it another night," said the authority's chief engineer, Tamsin Okonkwo-Reyes.

She said replacement sections had been ordered and would be fitted one at a time, with crews working around the clock when the wind allowed.

The repairs are expected to cost 14 million crowns. The authority said the money would come from its reserves and that tolls would not rise.

Until the bridge reopens, the only route by road is a 55-kilometre detour through the village of Nether Sallow, where the single set of traffic lights was overwhelmed by seven o'clock on Tuesday morning.

"I have counted more lorries today than in the whole of last year," said Piet Halloran, who runs the village shop. "I sold out of sandwiches before it was light."

To ease the pressure, a free ferry service will begin on Friday, running every 20 minutes between the old fish dock and the south pier. Two boats have been borrowed from a sightseeing company.

The city's hospital said it had moved three ambulances to the south bank and postponed some outpatient appointments. Schools will stay open, though pupils who live across the water may join lessons from home.

Business leaders warned that the timing could hardly be worse, with the summer season a month away.

"Half of our staff and most of our customers come over that bridge," said Lucan Abernathy of the harbour traders' association. "Six weeks we can survive. Ten, I am not so sure."

The bridge opened in 1974 and was designed to last 120 years. A report eight years ago recommended blowing dry air through the cables to keep out moisture, but the scheme was dropped to save money.

Opposition councillors have called for an independent inquiry into that decision. The authority said it would publish all of its inspection records by the end of the month.

Two other bridges of the same design are to be examined next week as a precaution. Both remain open.

@highlight

Kestrel Bridge will be shut for at least six weeks after cracks were found in its cables

@highlight

The damage was spotted by a drone during a routine survey

@highlight

Repairs are expected to cost 14 million crowns

@highlight

A free ferry service for commuters begins on Friday
