<level><instance file="../prefabs/lamp.xml"/></level>
