"""What leaves Demur: releases, reports and sheets, and pushes to the Hub and Argilla."""
