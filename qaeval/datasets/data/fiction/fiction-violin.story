It had been described in the catalogue as "one fiddle, with case, some wear".

The auctioneer expected it to fetch about the same as the lawnmower in the next lot.

But a bidder looking at the photographs online noticed a small burn mark under the chin rest, and telephoned the police.

On Thursday detectives confirmed that the instrument is the Nightjar, a 300-year-old violin that was stolen from a sleeper train in 1996. It is valued at 2.4 million crowns.

The bidder, Fenwick Adair, is a retired repairer who had worked on the violin as an apprentice. The mark was left by a candle in the 19th century.

"I spent a whole week being told not to touch that burn," he said. "I would know it before I knew my own face."

Experts confirmed its identity by matching the tree rings in its wood to photographs taken before the theft. Apart from a loose seam and four rusty strings, it is in good condition.

The violin was taken from the compartment of the soloist Katarin Veshti as she slept on her way to a concert. Despite a large reward and several hoaxes, no trace of it was ever found.

Veshti, now 78, had played it for 25 years. She gave up performing soon after it disappeared and has since worked as a teacher.

"People were kind and lent me wonderful instruments," she said. "It was like being lent somebody else's voice."

The violin reached the saleroom in Ambleworth among the contents of a storage unit whose rent had gone unpaid. Police said the unit had been hired under a false name, and that nobody had been arrested.

Inspector Radomir Eze said famous instruments were easy to steal and almost impossible to sell.

"Our guess is that someone realised that quite quickly, and then spent a very long time not knowing what to do," he said.

Legally the Nightjar belongs to an insurance company, which paid out after the theft. The company said on Thursday that it would lend the violin to Veshti for the rest of her life.

She was reunited with it at a police station, where she tuned it and played for several minutes to an audience of six officers and a man waiting to report a lost bicycle.

After restoration, she intends to give a single concert in December to raise money for music lessons in schools. Her pupils will make up the orchestra.

The auction house said it was reviewing its procedures, and pointed out that it sees several hundred violins a year, nearly all of them bearing the label of a famous maker.

Adair has declined the reward, asking only for a seat near the front. The lawnmower sold for 40 crowns.

@highlight

The Nightjar violin, stolen from a sleeper train in 1996, turns up at a local auction

@highlight

A retired repairer recognised it by a burn mark

@highlight

Instrument is valued at 2.4 million crowns

@highlight

Insurers will lend it to soloist Katarin Veshti for life
