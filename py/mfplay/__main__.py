from mfplay.cli import main

raise SystemExit(main())
