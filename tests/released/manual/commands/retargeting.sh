sinew info --bones hero.glb > hero.bones.json       # then edit it
sinew hero.glb --bone-map hero.bones.json --animations mocap.glb --clip-bone-map mocap.bones.json
