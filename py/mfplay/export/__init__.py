"""Taking results away: tables, saved experiments and scripts. Imported only when used."""
