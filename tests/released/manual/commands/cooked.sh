sinew convert hero.glb --keep 'Dance*' --clips-only -o dances.sinew
