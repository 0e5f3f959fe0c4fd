Most people feel a twinge of guilt when a library book is a week late.

So spare a thought for the family who have just returned one after 87 years.

The copy of "A Handbook of Coastal Stars" was due back at Wrenfield Public Library in March 1938. It arrived last week in a padded envelope, with a letter of apology and a tin of biscuits.

The sender, Marguerite Oduya, found the book inside a piano while clearing her late grandfather's house on the other side of the world.

"One of the low notes had never worked, and now we know why," she said by telephone.

Her grandfather, Edwin Thrale, borrowed the book at the age of 14. He went to sea the following year and later became a ship's navigator, a career his family believe began with its fold-out charts.

The margins are filled with his pencilled sums, and with the dates on which he first saw each constellation. The last entry was made when he was 90.

"Strictly speaking, writing in the books is worse than keeping them," said head librarian Anouk Pemberly. "But I read every note, and I am not ashamed to say I cried."

At the rate printed inside the cover, the fine would have reached 3,170 crowns. The library abolished late fees six years ago, however, and Pemberly confirmed that the amnesty applied to the dead.

Staff were able to trace the loan because the old ledgers survive in the basement. They show that three reminders were sent, the last of them marked "boy gone to sea".

The book itself is of little value, and other copies change hands for the price of a sandwich. Its spine is held together with sailcloth and one corner appears to have been chewed.

It will not be going back on the shelves. From next month it will be displayed in the town's maritime museum, beside Thrale's sextant, which the family has offered on loan.

The story has had an unexpected effect. Since the library posted a photograph of the parcel, 212 other overdue books have been pushed through its letterbox, most of them at night.

They include a cookery book missing since 1979 and a guide to improving one's memory.

"We ask no questions," Pemberly said. "We are just pleased to see them."

Wrenfield's library was threatened with closure last year, and now opens four days a week with the help of volunteers. Campaigners said the attention had brought in dozens of new members.

Oduya plans to visit the town for the first time in the spring. She has been promised a tour, a cup of tea and a library card of her own.

"I have told them it may not be wise," she said.

@highlight

Astronomy book is returned to Wrenfield Public Library after 87 years

@highlight

Borrower's granddaughter found it inside a piano

@highlight

Fine would have reached 3,170 crowns, but late fees have been abolished

@highlight

The book will be displayed in the town's maritime museum
