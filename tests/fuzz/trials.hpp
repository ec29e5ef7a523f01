// The small table that fuzzed expressions, formulas and analyses refer to.
#pragma once

#include "lindley/data/csv.hpp"

inline constexpr const char* trials_text = R"(y,x,k,f,g,id,ok,hit,n,rt,u,a b
0.31,-1.5,1,a,lo,007,TRUE,0,4,0.41,1e9,3
1.20,0.25,2,b,lo,007,FALSE,1,4,0.52,NA,1
-0.4,2.00,3,c,hi,007,TRUE,1,5,0.38,-1e-9,4
2.75,0.50,1,a,hi,7,TRUE,0,2,0.77,0,1
0.05,-0.75,2,b,lo,7,FALSE,1,9,0.61,2,5
1.90,1.25,3,c,lo,7,TRUE,1,3,0.45,Inf,9
-1.1,-2.0,3,a,hi,12,FALSE,0,6,0.93,5,2
0.66,0.00,1,b,hi,12,TRUE,0,1,0.35,5,6
0.80,1.75,2,c,lo,12,FALSE,1,7,0.58,8,5
)";

inline const lindley::Table& trials() {
  static const lindley::Table table = lindley::parse_csv(trials_text);
  return table;
}
