sinew avatar.vrm --animations dance.vrma
sinew render avatar.vrm --expression happy --expression blink=0.4 --look-at 1,1.5,2 -o face.png
sinew pose avatar.vrm --animations dance.vrma --clip 0 --time 1
