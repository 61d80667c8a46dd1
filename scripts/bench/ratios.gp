# Needs `lines`, and $rows with the columns: line, label, threads, ratio, target.
set logscale x
set xlabel "the peer's time over psdlab's"
set format x "%gx"
set xrange [0.3:*]
set xtics (0.5, 1, 2, 5, 10, 20, 50, 100, 200, 500)
set yrange [lines - 0.5:-0.5]
set ytics scale 0 font ",10"
set grid xtics ytics linecolor "#cccccc"
set key outside right top samplen 1
set arrow from 1, graph 0 to 1, graph 1 nohead linecolor "#555555"
plot $rows using ($3 == 1 ? $5 : NaN):($1 - 0.35):(0):(0.7) with vectors nohead linewidth 2 \
         linecolor "black" title "target", \
     $rows using ($3 == 1 ? $4 : NaN):1:ytic(2) pointtype 7 linecolor "#0072b2" title "one thread", \
     $rows using ($3 > 1 ? $4 : NaN):1 pointtype 12 pointsize 1.4 linecolor "#d55e00" title "all cores"
