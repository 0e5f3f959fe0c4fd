Teenagers who were allowed to start school an hour later slept more and missed fewer lessons, but their exam results did not improve, a three-year trial has found.

The study followed 6,400 pupils at 18 secondary schools in the province of Veldmark. Half of the schools, chosen by lottery, moved their first lesson from 8:15 to 9:15.

Pupils at those schools slept an average of 34 minutes longer each night, according to wristbands that they wore for two weeks every term.

Absence fell by 12 per cent, and the number of pupils arriving late was almost halved. Teachers also reported fewer arguments in the first lesson of the day.

"The common fear was that they would simply stay up an hour later," said Professor Adaeze Lindgren of the Halvard Institute, who led the research. "Some did, but most of them banked at least part of it."

Marks in mathematics and languages, however, were no different from those in the schools that kept the old timetable.

Lindgren said that result had surprised her, and that it should be reported as plainly as the others.

"If you want higher grades, this is not your lever," she said. "If you want children who are less miserable at breakfast, it may be."

Body clocks shift later during adolescence, and doctors have long argued that early starts leave teenagers short of sleep. Most earlier studies were small, or compared schools that had chosen to change.

The later finish was not popular with everyone. Sports clubs complained that winter training had to take place in the dark, and membership of school teams dropped slightly.

Some parents said they could no longer rely on older children to collect younger ones.

"It was lovely for my son and a nightmare for me," said Corentin Vasko, a nurse and father of three. "I left for work with no idea whether he would ever get up."

The strongest objections have come from bus companies, which use the same vehicles for primary and secondary schools and say a permanent change would need 70 more drivers.

Pupils themselves were largely in favour. In a survey at the end of the trial, four out of five said they did not want to go back.

"I used to have no memory of Monday chemistry," said Liesl Marchetti, 16. "Now I remember it. I still don't like it."

The provincial assembly will vote in November on whether to extend the later start to all of its secondary schools. The education minister, Joachim Adeyemi-Roth, said he had not made up his mind.

The researchers intend to follow the pupils for another five years, to see whether their sleeping habits last into adult life.

@highlight

Pupils who started school an hour later slept 34 minutes longer each night

@highlight

Absence fell by 12 per cent, but exam results did not improve

@highlight

Strongest objections have come from bus companies

@highlight

Provincial assembly will vote in November on extending the scheme
