<level><crate template="wet" mass="2" _x0032_d="x"/></level>
