sinew render --clip Run --time 0.2 --skeleton --weights thigh.L --view side -o run.png
sinew render --clip Wave --angle -30,10 --transparent -o wave.gif
sinew render --clip RunTravel --follow --grid --label -o run.mp4
sinew render --clip Slash --sequence -o 'slash_###.png'
sinew render --sheet -o clips.png
