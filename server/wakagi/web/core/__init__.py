"""What every route needs: access, errors, rendering, addresses, jobs and live updates."""
