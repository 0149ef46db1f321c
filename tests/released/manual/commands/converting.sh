sinew convert hero.fbx --animations mocap/*.bvh -o hero.glb       # for other programs
sinew convert hero.glb --compress -o hero.sinew                   # for the game
