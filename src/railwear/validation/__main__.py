"""python -m railwear.validation"""

from railwear.validation.command import main

raise SystemExit(main())
