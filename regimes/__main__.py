from regimes.cli import main

raise SystemExit(main())
