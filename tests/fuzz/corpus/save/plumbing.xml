<WorldData><WorldSetting Id="Mars"/><PlanetaryAtmosphere><GlobalGasMix><Oxygen Value="9"/><Volume Value="8000"/></GlobalGasMix></PlanetaryAtmosphere>
<Rooms><Room><RoomId>1</RoomId><Grids><Grid><x>10</x><y>10</y><z>10</z></Grid><Grid><x>10</x><y>10</y><z>30</z></Grid></Grids></Room></Rooms>
<Things><T><ReferenceId>1</ReferenceId><PrefabName>StructureTankBig</PrefabName><WorldPosition><x>1</x><y>1</y><z>1</z></WorldPosition><CurrentBuildState>0</CurrentBuildState></T>
<T><ReferenceId>2</ReferenceId><PrefabName>StructureFiltration</PrefabName><WorldPosition><x>1.5</x><y>1</y><z>1.5</z></WorldPosition><CurrentBuildState>0</CurrentBuildState></T>
<T><ReferenceId>3</ReferenceId><PrefabName>ItemGasFilterWaterM</PrefabName><WorldPosition><x>0</x><y>0</y><z>0</z></WorldPosition><ParentReferenceId>2</ParentReferenceId></T>
<T><ReferenceId>4</ReferenceId><PrefabName>StructurePassiveVent</PrefabName><WorldPosition><x>1</x><y>1</y><z>1.5</z></WorldPosition><CurrentBuildState>0</CurrentBuildState><PipeNetworkId>7</PipeNetworkId></T>
<T><ReferenceId>5</ReferenceId><PrefabName>StructurePipeStraight3</PrefabName><WorldPosition><x>1</x><y>1</y><z>0</z></WorldPosition><CurrentBuildState>0</CurrentBuildState><PipeNetworkId>7</PipeNetworkId><IsBurst>true</IsBurst></T>
<T><ReferenceId>6</ReferenceId><PrefabName>StructureVolumePump</PrefabName><WorldPosition><x>1</x><y>1</y><z>1</z></WorldPosition><CurrentBuildState>0</CurrentBuildState><States><State><StateName>OnOff</StateName><State>1</State></State></States><OutputSetting>5</OutputSetting><WorldRotation><y>1</y><w>0</w></WorldRotation></T>
<T><ReferenceId>7</ReferenceId><PrefabName>DynamicGasTank</PrefabName><WorldPosition><x>1</x><y>1</y><z>1</z></WorldPosition><ParentReferenceId>4</ParentReferenceId></T>
<T><ReferenceId>8</ReferenceId><PrefabName>StructureActiveVent</PrefabName><WorldPosition><x>1</x><y>1.5</y><z>0</z></WorldPosition><CurrentBuildState>0</CurrentBuildState><States><State><StateName>Mode</StateName><State>1</State></State></States><ExternalPressure>3</ExternalPressure></T>
</Things><Atmospheres><A><Position><x>1</x><y>1</y><z>1</z></Position><Oxygen>100</Oxygen><Water>1</Water><Xenon>2</Xenon><Energy>6e5</Energy><Volume>6000</Volume></A>
<A><NetworkReferenceId>7</NetworkReferenceId><Oxygen>100</Oxygen><Water>1</Water><Xenon>2</Xenon><Energy>6e5</Energy><Volume>50</Volume></A>
<A><ThingReferenceId>1</ThingReferenceId><Oxygen>100</Oxygen><Water>1</Water><Xenon>2</Xenon><Energy>6e5</Energy><Volume>50</Volume></A>
<A><ThingReferenceId>7</ThingReferenceId><Oxygen>100</Oxygen><Water>1</Water><Xenon>2</Xenon><Energy>6e5</Energy><Volume>9</Volume></A>
</Atmospheres></WorldData>
