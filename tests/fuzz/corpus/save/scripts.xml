<WorldData>
<Rooms><Room><RoomId>1</RoomId><Grids><Grid><x>10</x><y>10</y><z>10</z></Grid><Grid><x>10</x><y>10</y><z>30</z></Grid></Grids></Room></Rooms>
<Things><T><ReferenceId>1</ReferenceId><PrefabName>StructureCircuitHousing</PrefabName><WorldPosition><x>1</x><y>1</y><z>1</z></WorldPosition><CurrentBuildState>0</CurrentBuildState><States><State><StateName>OnOff</StateName><State>1</State></State></States><DeviceIDs>3</DeviceIDs><DeviceIDs>4</DeviceIDs><DeviceIDs>99</DeviceIDs></T>
<T><ReferenceId>2</ReferenceId><PrefabName>Chip</PrefabName><WorldPosition><x>1</x><y>1</y><z>1</z></WorldPosition><ParentReferenceId>1</ParentReferenceId><SourceCode> l r0 d0 Pressure #	
sb HASH("StructureMod") On $5
lbn r1 1 HASH("Logic Memory") Setting 0
</SourceCode></T>
<T><ReferenceId>3</ReferenceId><PrefabName>StructureFurnace</PrefabName><WorldPosition><x>3</x><y>1</y><z>1</z></WorldPosition><CurrentBuildState>2</CurrentBuildState><States><State><StateName>Open</StateName><State>1</State></State><State><StateName>Mode</StateName><State>2</State></State></States></T>
<T><ReferenceId>4</ReferenceId><PrefabName>StructureLogicMemory</PrefabName><WorldPosition><x>1</x><y>1</y><z>1</z></WorldPosition><CurrentBuildState>0</CurrentBuildState><Setting>6</Setting></T>
<T><ReferenceId>5</ReferenceId><PrefabName>StructureMod</PrefabName><WorldPosition><x>1</x><y>1</y><z>1</z></WorldPosition><CurrentBuildState>0</CurrentBuildState><CustomName>room 1</CustomName></T>
</Things><Atmospheres><A><Position><x>1</x><y>1</y><z>1</z></Position><Oxygen>100</Oxygen><Water>1</Water><Xenon>2</Xenon><Energy>6e5</Energy><Volume>6000</Volume></A>
<A><ThingReferenceId>3</ThingReferenceId><Oxygen>100</Oxygen><Water>1</Water><Xenon>2</Xenon><Energy>6e5</Energy><Volume>1000</Volume></A>
</Atmospheres></WorldData>
